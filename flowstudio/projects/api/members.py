from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.accounts.managing import account_named
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, route
from flowstudio.projects.access import Role, require_role
from flowstudio.projects.members import ProjectMember, members_of, remove_member, set_role
from flowstudio.projects.models import find_project


class ProjectMembers(Value):
    members: list[ProjectMember]


class Membership(Value):
    role: Role


class MembersView(APIView):
    @route("list_members", needs="viewer", gives=ProjectMembers)
    def get(self, request: Request, key: str) -> Response:
        """Who has a role in the project. Administrators need none."""
        return answer(ProjectMembers(members=members_of(find_project(key))))


class MemberView(APIView):
    @route("set_member", needs="owner", takes=Membership, gives=ProjectMember)
    def put(self, request: Request, key: str, name: str) -> Response:
        """Add a member, or change their role. The last owner stays one."""
        role = body(request, Membership).role
        return answer(set_role(find_project(key), account_named(name), role))

    @route("remove_member", needs="viewer")
    def delete(self, request: Request, key: str, name: str) -> Response:
        """Leave the project, or as an owner remove someone else. The last owner stays."""
        if name != (user := user_of(request)).username:
            require_role(user, key, "owner")
        remove_member(find_project(key), account_named(name))
        return answer()
