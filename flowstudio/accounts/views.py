from typing import Any

from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from flowstudio.accounts.links import user_of_link


class SignInView(LoginView):
    """With a password, or with the link that `serve` printed."""

    template_name = "sign_in.html"
    redirect_authenticated_user = True

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if user := user_of_link(request.GET.get("token", "")):
            login(request, user)
            return HttpResponseRedirect(self.get_success_url())
        return self.render_to_response(self.get_context_data(bad_link="token" in request.GET))
