from django.contrib.auth import update_session_auth_hash
from django.urls import path
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts import managing
from flowstudio.accounts.attempts import attempt
from flowstudio.accounts.authentication import user_of
from flowstudio.accounts.managing import Account, AccountSettings, NewAccount, Password
from flowstudio.accounts.models import User
from flowstudio.core.errors import Refused
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, route


class Accounts(Value):
    accounts: list[Account]


class NewPassword(Value):
    password: Password


class PasswordChange(NewPassword):
    current_password: Password = ""
    """Needed if you have one."""


class AccountsView(APIView):
    @route("list_accounts", needs="account", gives=Accounts)
    def get(self, request: Request) -> Response:
        """The names of the active accounts. Administrators get all accounts, in full."""
        in_full = user_of(request).is_superuser
        return answer(Accounts(accounts=managing.list_accounts(in_full=in_full)))

    @route("create_account", needs="administrator", takes=NewAccount, gives=Account, status=201)
    def post(self, request: Request) -> Response:
        """Add an account, which has a role in no project yet."""
        return answer(Account.of(managing.create_account(body(request, NewAccount))), 201)


class AccountView(APIView):
    @route("change_account", needs="administrator", takes=AccountSettings, gives=Account)
    def patch(self, request: Request, name: str) -> Response:
        """Change what an account may do, or deactivate it. One active administrator must stay."""
        user = managing.account_named(name)
        managing.change_account(user, body(request, AccountSettings))
        return answer(Account.of(user))

    @route("delete_account", needs="administrator")
    def delete(self, request: Request, name: str) -> Response:
        """Delete an account that owns no project and has made nothing. Deactivate any other."""
        managing.delete_account(managing.account_named(name))
        return answer()


def _set_password(request: Request, user: User, password: str) -> Response:
    managing.set_password(user, password)
    if user == request.user and isinstance(request.successful_authenticator, SessionAuthentication):
        update_session_auth_hash(request, user)
    return answer()


class AccountPasswordView(APIView):
    @route("set_password", needs="administrator", takes=NewPassword)
    def post(self, request: Request, name: str) -> Response:
        """Set an account's password, which signs it out everywhere else."""
        user = managing.account_named(name)
        return _set_password(request, user, body(request, NewPassword).password)


class OwnPasswordView(APIView):
    @route("change_password", needs="account", takes=PasswordChange)
    def post(self, request: Request) -> Response:
        """Change your password. This session goes on, and your others end."""
        user, change = user_of(request), body(request, PasswordChange)
        if user.has_password:
            with attempt(request, user.username):
                if not user.check_password(change.current_password):
                    raise Refused("This is not your current password.", field="current_password")
        return _set_password(request, user, change.password)


urlpatterns = [
    path("me/password/", OwnPasswordView.as_view()),
    path("accounts/", AccountsView.as_view()),
    path("accounts/<str:name>/", AccountView.as_view()),
    path("accounts/<str:name>/password/", AccountPasswordView.as_view()),
]
