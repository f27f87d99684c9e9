from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tracker", "0003_heartbeat"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="is_private",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="is_hidden",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="repository",
            name="checked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="repository",
            name="is_internal",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="activity",
            name="verb",
            field=models.TextField(
                choices=[
                    ("claimed", "Claimed"),
                    ("listed", "Shown on the imported list"),
                    ("refused", "Sign-up refused"),
                    ("released", "Released"),
                    ("retracted", "Sign-up edited or deleted"),
                    ("withdrawn", "Task withdrawn"),
                    ("restored", "Task restored"),
                    ("opened", "Pull request opened"),
                    ("reopened", "Pull request reopened"),
                    ("closed", "Pull request closed"),
                    ("merged", "Pull request merged"),
                    ("unlinked", "Pull request no longer names this task"),
                    ("still_working", "Still working"),
                    ("reminded", "Reminded"),
                    ("stale", "Claim marked as stale"),
                    ("expired", "Idle claim released"),
                    ("taken_over", "Stale claim taken over"),
                    ("flagged", "Flagged as wrong"),
                    ("added", "Task added"),
                    ("edited", "Task edited"),
                    ("assign", "Task assigned"),
                    ("revoked", "Claim released by an organizer"),
                    ("link", "Pull request linked"),
                    ("unlink", "Pull request unlinked"),
                    ("status", "Status set"),
                    ("credit", "Credit set"),
                    ("ignore", "Marked as dealt with"),
                    ("undone", "Ruling undone"),
                    ("people_merged", "Two records merged"),
                    ("event_closed", "Event closed"),
                    ("event_reopened", "Event reopened"),
                    ("setting", "Setting changed"),
                    ("kept_private", "Event kept private"),
                    ("repository_removed", "Repository removed"),
                ]
            ),
        ),
    ]
