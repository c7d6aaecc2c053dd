"""The paper's transfer experiment: fine-tuning for code summarization and code search."""
