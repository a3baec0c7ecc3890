ln -s "$PROVIDER_BINARY" terraform-provider-aws
