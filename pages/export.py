"""What did we accept, and is it fit to submit?"""

from gofunc.ui import exports, project_bar, safekeeping, shell

shell.heading("Export", "What did we accept, and is it fit to submit?")
project = project_bar.opened()
tab_names = ["Submit to GO", "All decisions", "Predictions for CAFA", "Import a sheet", "Back up and restore"]
name, tab = shell.open_tab(tab_names, key="export-tab")

with tab, shell.errors_shown():
    if name == "Submit to GO":
        exports.submit(exports.require_decisions(project))
    elif name == "All decisions":
        exports.all_decisions(exports.require_decisions(project))
    elif name == "Predictions for CAFA":
        exports.cafa(project)
    elif name == "Import a sheet":
        safekeeping.import_form()
    else:
        safekeeping.backups_form()
