variable "description" {
  default = "web"
}

resource "aws_security_group" "web" {
  description = var.description
}
