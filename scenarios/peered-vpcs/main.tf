# A hub of shared services, peered with two spokes that cannot reach each other.

variable "peered" {
  description = "The spokes that may reach the hub."
  type        = set(string)
  default     = ["staging", "production"]
}

module "hub" {
  source = "./network"
  name   = "hub"
  cidr   = "10.40.0.0/16"
}

module "staging" {
  source = "./network"
  name   = "staging"
  cidr   = "10.41.0.0/16"
}

module "production" {
  source = "./network"
  name   = "production"
  cidr   = "10.42.0.0/16"
}

locals {
  spokes = { staging = module.staging, production = module.production }
}

resource "aws_vpc_peering_connection" "spoke" {
  for_each    = var.peered
  vpc_id      = local.spokes[each.key].vpc_id
  peer_vpc_id = module.hub.vpc_id
  auto_accept = true
}

resource "aws_route" "to_hub" {
  for_each                  = var.peered
  route_table_id            = local.spokes[each.key].route_table_id
  destination_cidr_block    = module.hub.cidr
  vpc_peering_connection_id = aws_vpc_peering_connection.spoke[each.key].id
}

resource "aws_route" "to_spoke" {
  for_each                  = var.peered
  route_table_id            = module.hub.route_table_id
  destination_cidr_block    = local.spokes[each.key].cidr
  vpc_peering_connection_id = aws_vpc_peering_connection.spoke[each.key].id
}

resource "aws_security_group_rule" "from_spoke" {
  for_each                 = var.peered
  security_group_id        = module.hub.security_group_id
  type                     = "ingress"
  protocol                 = "tcp"
  from_port                = 443
  to_port                  = 443
  source_security_group_id = local.spokes[each.key].security_group_id

  # EC2 refuses a group of another VPC until the two are peered.
  depends_on = [aws_vpc_peering_connection.spoke]
}
