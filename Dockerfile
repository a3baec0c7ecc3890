# `make image` builds the static binary and hands it over as the context, so no
# registry is needed. The image serves the emulator; it holds no Terraform.
FROM scratch
COPY ec2spec /ec2spec
USER 65532:65532
# GET /_ec2spec/health answers once it is ready.
EXPOSE 4566
ENTRYPOINT ["/ec2spec"]
CMD ["serve", "--listen", "0.0.0.0:4566"]
