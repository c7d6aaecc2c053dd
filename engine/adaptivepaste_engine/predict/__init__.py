"""The public import path of `PaperPredictor`. Its models are in `prediction.paper`."""
