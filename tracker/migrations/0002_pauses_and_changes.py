import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models


def hide_unread_repositories(apps: Apps, schema_editor: object) -> None:
    apps.get_model("tracker", "Repository").objects.filter(github_id=None, is_sample=False).update(
        private=True
    )


class Migration(migrations.Migration):
    dependencies = [
        ("tracker", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pause",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("allowance", models.TextField(unique=True)),
                ("until", models.DateTimeField(default=django.utils.timezone.now)),
                ("repeats", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.AddField(
            model_name="event",
            name="recent_changes",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="repository",
            name="private",
            field=models.BooleanField(default=True),
        ),
        migrations.RenameField("pullrequest", "pushed_by", "pushed_before"),
        migrations.RunPython(hide_unread_repositories),
    ]
