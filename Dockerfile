FROM python:3.11-slim
RUN apt-get update && apt-get install --yes --no-install-recommends git && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home docathon \
    && install --directory --owner docathon /data
USER docathon
ENV DOCATHON_DATA_DIR=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["docathon", "serve", "--host", "0.0.0.0"]
