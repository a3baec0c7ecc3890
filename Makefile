# Each target fetches what it needs. The scripts in ci/ do the work, so that any
# CI service can call them too.

# The Terraform that the suite is written against, whatever is on PATH.
TERRAFORM ?= 1.15.5

.PHONY: build run nightly test lint bench clean

build:
	go build -o bin/ec2spec ./cmd/ec2spec

run: build
	bin/ec2spec run --terraform $(TERRAFORM) $(ARGS)

nightly:
	ci/nightly $(ARGS)

test:
	ci/test

lint:
	ci/lint

bench:
	ci/bench

clean:
	rm -rf bin dist out
