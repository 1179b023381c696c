from django.urls import path

from flowstudio.projects.api import (
    consistency,
    datasets,
    flow,
    lineage,
    partitions,
    previews,
    projects,
    python_previews,
    recipe_previews,
    server_files,
)

urlpatterns = [
    path("", projects.ProjectsView.as_view()),
    path("<str:key>/", projects.ProjectView.as_view()),
    path("<str:key>/flow/", flow.FlowView.as_view()),
    path("<str:key>/flow-file/", flow.FlowFileView.as_view()),
    path("<str:key>/states/", flow.StatesView.as_view()),
    path("<str:key>/check/", consistency.CheckView.as_view()),
    path("<str:key>/changes/", flow.ChangesView.as_view()),
    path("<str:key>/undo/", flow.UndoView.as_view()),
    path("<str:key>/redo/", flow.RedoView.as_view()),
    path("<str:key>/uploads/", previews.UploadsView.as_view()),
    path("<str:key>/server-files/", server_files.ServerFilesView.as_view()),
    path("<str:key>/source-preview/", previews.SourcePreviewView.as_view()),
    path("<str:key>/recipe-preview/", recipe_previews.RecipePreviewView.as_view()),
    path("<str:key>/python-preview/", python_previews.PythonPreviewView.as_view()),
    path("<str:key>/partitioning-preview/", partitions.PartitioningPreviewView.as_view()),
    path("<str:key>/items/<str:item>/partitions/", partitions.PartitionsView.as_view()),
    path("<str:key>/items/<str:item>/rows/", datasets.RowsView.as_view()),
    path("<str:key>/items/<str:item>/lineage/", lineage.LineageView.as_view()),
    path("<str:key>/items/<str:item>/export/", datasets.ExportView.as_view()),
    path("<str:key>/items/<str:item>/versions/", datasets.VersionsView.as_view()),
    path("<str:key>/items/<str:item>/clear/", partitions.ClearView.as_view()),
]
