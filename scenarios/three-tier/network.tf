data "aws_availability_zones" "available" {
  state = "available"
}

locals {
  zones = slice(sort(data.aws_availability_zones.available.names), 0, 3)

  ranges = {
    web  = cidrsubnet(var.cidr, 4, 0)
    app  = cidrsubnet(var.cidr, 4, 1)
    data = cidrsubnet(var.cidr, 4, 2)
  }
}

resource "aws_vpc" "main" {
  cidr_block = var.cidr
  tags       = { Name = var.name }
}

resource "aws_vpc_dhcp_options" "main" {
  domain_name         = "${var.name}.internal"
  domain_name_servers = ["AmazonProvidedDNS"]
}

resource "aws_vpc_dhcp_options_association" "main" {
  vpc_id          = aws_vpc.main.id
  dhcp_options_id = aws_vpc_dhcp_options.main.id
}

resource "aws_subnet" "web" {
  count             = length(local.zones)
  vpc_id            = aws_vpc.main.id
  availability_zone = local.zones[count.index]
  cidr_block        = cidrsubnet(local.ranges.web, 4, count.index)
  tags              = { Name = "${var.name}-web-${local.zones[count.index]}" }
}

resource "aws_subnet" "app" {
  count             = length(local.zones)
  vpc_id            = aws_vpc.main.id
  availability_zone = local.zones[count.index]
  cidr_block        = cidrsubnet(local.ranges.app, 4, count.index)
  tags              = { Name = "${var.name}-app-${local.zones[count.index]}" }
}

resource "aws_subnet" "data" {
  count             = length(local.zones)
  vpc_id            = aws_vpc.main.id
  availability_zone = local.zones[count.index]
  cidr_block        = cidrsubnet(local.ranges.data, 4, count.index)
  tags              = { Name = "${var.name}-data-${local.zones[count.index]}" }
}
