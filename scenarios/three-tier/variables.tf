variable "name" {
  description = "Prefix of every name."
  default     = "shop"
}

variable "cidr" {
  description = "The VPC's range, a /16."
  default     = "10.20.0.0/16"
}

variable "nat_gateway" {
  description = "Whether the app tier can reach the internet."
  default     = false
}

variable "office_ranges" {
  description = "Who may reach the bastion over SSH, by name."
  type        = map(string)
  default = {
    lisbon = "198.51.100.0/26"
    osaka  = "203.0.113.64/26"
  }
}
