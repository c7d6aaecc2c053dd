from adaptivepaste.assistant import Assistant
from adaptivepaste.settings import Settings
from adaptivepaste_engine import Paste


def test_predictor_load_failure_is_reported_and_uses_the_embedded_model(tmp_path):
    assistant = Assistant(Settings(predictor=tmp_path))
    assert assistant.propose(Paste("rows = []\n", "print(data)", 2)).rows[0].options[0].name == "rows"
    assert "not a complete predictor" in assistant.problem
    assistant.settings = Settings()
    assistant.load_predictor()
    assert assistant.problem is None
