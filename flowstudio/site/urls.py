from collections.abc import Callable

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LogoutView
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.urls import include, path, re_path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView

import flowstudio.site.celery  # noqa: F401  Views send tasks, and Celery's default app is not ours.
from flowstudio.accounts.views import SignInView
from flowstudio.framework.api import Error
from flowstudio.projects.api.archives import ImportView
from flowstudio.projects.api.databases import TablesView
from flowstudio.projects.api.formulas import FunctionsView
from flowstudio.retention.api import RetentionView
from flowstudio.site.status.api import StatusView


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    message = "The API has no such route. Routes end with a slash, and /api/docs/ lists them."
    return JsonResponse(Error(code="not_found", message=message).plain(), status=404)


def page(template: str) -> Callable[..., HttpResponseBase]:
    return login_required(never_cache(TemplateView.as_view(template_name=template)))


studio = page("studio.html")

urlpatterns = [
    path("sign-in/", SignInView.as_view()),
    path("sign-out/", LogoutView.as_view()),
    path("api/v1/", include("flowstudio.accounts.api")),
    path("api/v1/", include("flowstudio.accounts.managing_api")),
    path("api/v1/", include("flowstudio.administration.api")),
    path("api/v1/", include("flowstudio.administration.channels.api")),
    path("api/v1/", include("flowstudio.projects.api.administration")),
    path("api/v1/archives/", ImportView.as_view()),
    path("api/v1/connections/<str:name>/tables/", TablesView.as_view()),
    path("api/v1/functions/", FunctionsView.as_view()),
    path("api/v1/status/", StatusView.as_view()),
    path("api/v1/projects/", include("flowstudio.projects.api.urls")),
    path("api/v1/projects/<str:key>/", include("flowstudio.jobs.api")),
    path("api/v1/projects/<str:key>/", include("flowstudio.scenarios.api")),
    path("api/v1/projects/<str:key>/", include("flowstudio.scenarios.triggers.api")),
    path("api/v1/projects/<str:key>/retention/", RetentionView.as_view()),
    path("api/v1/projects/<str:key>/propagations/", include("flowstudio.jobs.propagating.api")),
    path("api/v1/projects/<str:key>/", include("flowstudio.projects.api.history")),
    path("api/v1/projects/<str:key>/", include("flowstudio.projects.data_checks.api")),
    path(
        "api/v1/projects/<str:key>/items/<str:item>/", include("flowstudio.projects.api.exploring")
    ),
    path(
        "api/v1/projects/<str:key>/items/<str:item>/files/",
        include("flowstudio.projects.api.folders"),
    ),
    path(
        "api/v1/projects/<str:key>/items/<str:item>/model-versions/",
        include("flowstudio.projects.api.trained"),
    ),
    path("api/v1/openapi.json", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/docs/", page("api_reference.html")),
    re_path(r"^api/", no_such_route),
    re_path(
        r"^(?:$|projects/|(?:tokens|accounts|status|connections|channels|allowed-folders)/?$)",
        studio,
    ),
]
