import plistlib
import sys

import pytest

from adaptivepaste.desktop import login


@pytest.mark.skipif(sys.platform != "linux", reason="other platforms would change the real login items")
def test_autostart_entry_is_created_and_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert not login.is_enabled()
    login.set_enabled(True)
    assert login.is_enabled()
    entry = (tmp_path / "autostart/adaptivepaste.desktop").read_text()
    assert f'Exec="{sys.executable}" "-m" "adaptivepaste"' in entry
    login.set_enabled(False)
    assert not login.is_enabled()


def test_entries_quote_the_command():
    command = ["/opt/my $apps/100%/python", "-m"]
    assert rb'Exec="/opt/my \\$apps/100%%/python" "-m"' in login.format_desktop_entry(command)
    assert plistlib.loads(login.format_launch_agent(command))["ProgramArguments"] == command
