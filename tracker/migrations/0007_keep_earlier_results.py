from django.apps.registry import Apps
from django.db import migrations
from django.utils import timezone


def mark_existing_events(apps: Apps, schema_editor: object) -> None:
    apps.get_model("tracker", "Event").objects.update(reads_names_since=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("tracker", "0006_issues_as_tasks")]

    operations = [migrations.RunPython(mark_existing_events, migrations.RunPython.noop)]
