"""What did we accept, and is it fit to submit?"""

from gofunc.ui import exports, project_bar, safekeeping, shell
from gofunc.ui.proteome import exporting as proteome

shell.heading("Export", "What did we accept, and is it fit to submit?")
project = project_bar.opened()
tab_names = ["Submit to GO", "All decisions", "Predictions for CAFA", "Import a sheet", "Back up and restore"]
is_proteome = bool(project and project.inputs().proteome)
if is_proteome:
    tab_names.insert(0, proteome.TAB)
name, tab = shell.open_tab(tab_names, key="export-proteome-tab" if is_proteome else "export-tab")

with tab, shell.errors_shown():
    if project and name == proteome.TAB:
        proteome.show(project)
    elif name == "Submit to GO":
        exports.submit(exports.require_decisions(project))
    elif name == "All decisions":
        exports.all_decisions(exports.require_decisions(project))
    elif name == "Predictions for CAFA":
        exports.cafa(project)
    elif name == "Import a sheet":
        safekeeping.import_form()
    else:
        safekeeping.backups_form()
