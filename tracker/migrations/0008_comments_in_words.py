from django.apps.registry import Apps
from django.db import migrations, models


def read_comments_again(apps: Apps, schema_editor: object) -> None:
    """Forgets the comments' versions. Their ids stay, and tell which of them were read before."""
    for issue in apps.get_model("tracker", "TrackingIssue").objects.all():
        issue.comment_pages = [page | {"etag": "", "versions": []} for page in issue.comment_pages]
        issue.save(update_fields=["comment_pages"])


class Migration(migrations.Migration):
    dependencies = [
        ("tracker", "0007_keep_earlier_results"),
    ]

    operations = [
        migrations.AddField(
            model_name="command",
            name="candidates",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="command",
            name="digest",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="command",
            name="from_words",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="command",
            name="is_late",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="command",
            name="is_one_of",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="command",
            name="words",
            field=models.TextField(default=""),
        ),
        migrations.RunPython(read_comments_again, migrations.RunPython.noop),
    ]
