# The samples empty the cache, so they get one of their own, linked to the real one's files.
real_cache=$EC2SPEC_CACHE_DIR sources=$EC2SPEC_SOURCES
export EC2SPEC_CACHE_DIR=$real_cache/../ec2spec-samples-$$
trap 'rm -rf "$scratch" "$EC2SPEC_CACHE_DIR"' EXIT
ec2spec cache list
cp -al "$real_cache/bin" "$EC2SPEC_CACHE_DIR/"

# The page also shows other values of EC2SPEC_SOURCES, which must not take effect.
ec2spec() { EC2SPEC_SOURCES=$sources command ec2spec "$@"; }
