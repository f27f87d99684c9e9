"""The forms for team members, invitations and email addresses."""

from django import forms
from django.utils.translation import gettext_lazy as _

from tracker.forms.inputs import MAX_SETTING
from tracker.models import Membership


class MemberForm(forms.Form):
    name = forms.CharField(label=_("GitHub login, or local:NAME"), max_length=MAX_SETTING)
    role = forms.ChoiceField(
        label=_("Role"), choices=Membership.Role.choices, initial=Membership.Role.REVIEWER
    )


class InvitationForm(forms.Form):
    places = forms.IntegerField(label=_("Number of accounts"), min_value=1, max_value=1000, initial=1)


class EmailForm(forms.Form):
    email = forms.EmailField(label=_("Email address"), required=False)
