"""Turn the corpus into training samples and stored batches."""
