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
            model_name="job",
            name="kind",
            field=models.TextField(),
        ),
    ]
