from editors.fixtures import engine, tray  # noqa: F401
