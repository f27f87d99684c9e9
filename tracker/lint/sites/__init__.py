"""What a site's generator and a project's conventions say about its pages."""
