from django.apps.registry import Apps
from django.db import migrations, models

LONG_AGO = "2007-01-01T00:00:00+00:00"


def offer_typed_names(apps: Apps, schema_editor: object) -> None:
    """Keeps the typed names as offers. The next poll adds the ticks and names that were never noted."""
    for issue in apps.get_model("tracker", "TrackingIssue").objects.all():
        issue.offers = {id_: dict.fromkeys(logins, LONG_AGO) for id_, logins in issue.offers.items()}
        issue.follows_work = False
        issue.save(update_fields=["offers", "follows_work"])


class Migration(migrations.Migration):
    dependencies = [("tracker", "0009_links_by_evidence")]

    operations = [
        migrations.RenameField("trackingissue", "typed_names", "offers"),
        migrations.AddField("trackingissue", "followed_body", models.TextField(default="")),
        migrations.AddField("trackingissue", "follows_work", models.BooleanField(default=True)),
        migrations.AddField("write", "body_written", models.TextField(default="")),
        migrations.RunPython(offer_typed_names),
    ]
