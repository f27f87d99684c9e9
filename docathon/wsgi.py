import gc
import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "docathon.settings")
application = get_wsgi_application()
# A large event is many small objects. With the default of 700, the collector would search them over and over.
gc.set_threshold(50_000)
