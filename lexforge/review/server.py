"""Starting Streamlit with safe settings, wherever lexforge is installed."""

import ipaddress
import os
from pathlib import Path

from lexforge import progress
from lexforge.curation.accounts import list_accounts
from lexforge.project import Project

# .streamlit/config.toml says the same for `streamlit run app.py`.
OPTIONS = {
    "server.address": "127.0.0.1",
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.disableDataExport": True,  # a spreadsheet would run a table's "=..." as a formula
    "client.toolbarMode": "minimal",
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # it would walk the whole lexicon after each key press
    "theme.baseFontSize": 15,
    # With a colour for each, the theme follows the system's.
    "theme.light.primaryColor": "#1f6f8b",
    "theme.dark.primaryColor": "#2f8fb0",
}


def serve(project: Project, host: str, port: int) -> None:
    """Run the workbench on this project's store until the process is stopped."""
    from streamlit.web import cli

    shown = f"[{host}]" if ":" in host else host
    progress.note(f"Reviewing {project.store.name} at http://{shown}:{port} (Ctrl+C stops it)")
    if not is_loopback(host) and not list_accounts(project):
        progress.note("On this address everyone must sign in. Run: lexforge reviewer add NAME")
    progress.show(False)

    store = project.store
    os.environ["LEXFORGE_STORE"] = str(store.path or store.url.render_as_string(False))
    store.close()
    # Streamlit's own welcome would ask a web service for this machine's public address.
    chosen = {"server.address": host, "server.port": port, "logger.hideWelcomeMessage": True}
    flags = [f"--{name}={value}" for name, value in (OPTIONS | chosen).items()]
    cli.main(["run", str(Path(__file__).with_name("__main__.py")), *flags], "lexforge review")


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
