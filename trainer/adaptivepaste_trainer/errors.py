"""The exception that the trainer's command line reports without a traceback."""


class TrainerError(Exception):
    """Its message names the cause."""
