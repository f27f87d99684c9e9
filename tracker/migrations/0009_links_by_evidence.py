import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models


def fill_evidence(apps: Apps, schema_editor: object) -> None:
    """Until now, a link that no list gave came from a title or from a ruling."""
    named = apps.get_model("tracker", "Link").objects.filter(listed_status=None)
    rulings = apps.get_model("tracker", "Ruling").objects.filter(
        kind="link", undone_at=None, task=models.OuterRef("task"), pull=models.OuterRef("pull")
    )
    named.update(evidence=["title"])
    named.filter(models.Exists(rulings)).update(evidence=["correction"])


def read_pulls_again(apps: Apps, schema_editor: object) -> None:
    """Without a cursor, the next poll reads every pull request, and stores its description."""
    apps.get_model("tracker", "Repository").objects.update(cursor={})


class Migration(migrations.Migration):
    dependencies = [
        ("tracker", "0008_comments_in_words"),
    ]

    operations = [
        migrations.AddField(
            model_name="link",
            name="evidence",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="link",
            name="is_final",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="link",
            name="leaves_files",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="body",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="changed_paths",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="changed_paths_of",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="is_body_unsure",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="is_reopened_after_landing",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="needs_paths",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("evidence", models.JSONField(default=list)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="tracker.event",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="tracker.pullrequest",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tracker.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WeighedClaims",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digests", models.JSONField(default=dict)),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tracker.event"
                    ),
                ),
            ],
        ),
        migrations.RunPython(fill_evidence, migrations.RunPython.noop),
        migrations.RunPython(read_pulls_again, migrations.RunPython.noop),
    ]
