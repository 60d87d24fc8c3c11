# For win-64: what Debian has not built for MinGW. OpenSSL is what our SHA-256 is held against.
channels: [conda-forge, nodefaults]
dependencies: [zstd=1.5.7, lz4-c=1.10.0, openssl=3.6]
