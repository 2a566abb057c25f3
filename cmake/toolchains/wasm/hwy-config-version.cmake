# The headers are the host's, whose version the host's build checks.
set(PACKAGE_VERSION_COMPATIBLE TRUE)
