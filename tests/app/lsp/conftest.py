from editors.fixtures import engine, open_editor, scripts_on_path, tray  # noqa: F401
