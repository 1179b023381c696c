from typing import Any

from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from flowstudio.accounts.attempts import TooManyAttempts, attempt
from flowstudio.accounts.links import user_of_link


class SignInForm(AuthenticationForm):
    barred: TooManyAttempts | None = None

    def clean(self) -> dict[str, Any]:
        if self.errors:  # A field is empty or cannot be stored, so no password is checked.
            return self.cleaned_data
        assert self.request
        try:
            with attempt(self.request, self.cleaned_data["username"]):
                return super().clean()
        except TooManyAttempts as refusal:
            self.barred = refusal
            raise self.get_invalid_login_error() from None


class SignInView(LoginView):
    """With a password, or with the link that `serve` printed, which no limit holds back."""

    template_name = "sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if user := user_of_link(request.GET.get("token", "")):
            login(request, user)
            return HttpResponseRedirect(self.get_success_url())
        return self.render_to_response(self.get_context_data(bad_link="token" in request.GET))

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.barred:
            response.status_code, response["Retry-After"] = 429, form.barred.wait
        return response
