from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tracker", "0004_fill_new_columns"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="event",
            name="recent_changes",
        ),
        migrations.AlterField(
            model_name="activity",
            name="verb",
            field=models.TextField(
                choices=[
                    ("claimed", "Claimed"),
                    ("listed", "Named in the imported list"),
                    ("refused", "Claim comment refused"),
                    ("released", "Released"),
                    ("retracted", "Claim comment edited or deleted"),
                    ("withdrawn", "Task withdrawn"),
                    ("restored", "Task restored"),
                    ("opened", "Pull request opened"),
                    ("reopened", "Pull request reopened"),
                    ("closed", "Pull request closed"),
                    ("merged", "Pull request merged"),
                    ("reverted", "Pull request reverted"),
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
                    ("ignore", "Marked as resolved"),
                    ("undone", "Correction undone"),
                    ("people_merged", "Two records merged"),
                    ("event_closed", "Event closed"),
                    ("event_reopened", "Event reopened"),
                    ("setting", "Setting changed"),
                    ("kept_private", "Event kept private"),
                    ("repository_removed", "Repository removed"),
                    ("blocked", "Blocked"),
                    ("unblocked", "Unblocked"),
                    ("flooded", "Too many comments: some were not read"),
                    ("not_on_github", "Removed from the team: this login does not exist on GitHub"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.TextField(),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.TextField(
                choices=[
                    (
                        "reminder",
                        "Are you still working on task %(id)s? If so, tell us or push a commit. Otherwise it will be released for others to claim.",
                    ),
                    (
                        "expired",
                        "Task %(id)s was released because there was no recent activity. You can claim it again.",
                    ),
                    ("taken_over", "Someone took over task %(id)s because there was no recent activity."),
                    ("assigned", "An organizer assigned task %(id)s to you."),
                    ("revoked", "An organizer released your claim on task %(id)s."),
                    ("withdrawn", "The organizers withdrew task %(id)s."),
                    ("flagged", "Task %(id)s was flagged as wrong."),
                    ("fixed_elsewhere", "Task %(id)s was fixed outside the event."),
                    (
                        "not_fixed",
                        "The pull request for task %(id)s is merged, but the problem that the scan found is still there.",
                    ),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="failure",
            field=models.TextField(
                choices=[
                    ("fetch", "The commits could not be fetched. Docathon will retry."),
                    ("source", "The library's source could not be fetched. Docathon will retry."),
                    ("limit", "Checking the pages took too long."),
                    (
                        "config",
                        "[tool.docathon] on the base branch has an error. Run docathon lint to see it.",
                    ),
                    ("crash", "The check failed. The cause is in the server's log."),
                ],
                default="",
            ),
        ),
        migrations.AlterField(
            model_name="write",
            name="kind",
            field=models.TextField(
                choices=[
                    ("board", "Updated the tracking issue"),
                    ("comment", "Posted a comment"),
                    ("edit", "Edited its comment"),
                    ("reaction", "Reacted to a claim comment"),
                    ("suggestions", "Suggested fixes"),
                    ("status", "Set a commit status"),
                ]
            ),
        ),
    ]
