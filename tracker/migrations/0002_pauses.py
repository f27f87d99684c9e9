import django.utils.timezone
from django.db import migrations, models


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
        migrations.AlterField(
            model_name="repository",
            name="private",
            field=models.BooleanField(default=True),
        ),
    ]
