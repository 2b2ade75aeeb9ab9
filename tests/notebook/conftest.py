import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.notebooks import SAVED
from tokweb.sitebuild.lite import LESSON


@pytest.fixture(scope="session")
def in_jupyter(tmp_path_factory):
    """The second notebook as it is after running, and the file that it saved."""
    folder = tmp_path_factory.mktemp("jupyter")
    notebook = nbformat.read(LESSON, as_version=4)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder / "ipython"))
        resources = {"metadata": {"path": folder}}
        NotebookClient(notebook, kernel_name="python3", resources=resources).execute()
    return notebook, folder / SAVED
