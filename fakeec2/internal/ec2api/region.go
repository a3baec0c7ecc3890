package ec2api

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/query"
	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
)

var regionResource = service.Resource{
	Title: "Regions, zones and the account",
	Actions: []service.Action{
		action(describeRegions, "RegionNames AllRegions"+filterParams, regionFilters.names()...),
		action(describeZones, "ZoneNames ZoneIds AllAvailabilityZones"+filterParams, zoneFilters.names()...),
		action(describeAccountAttributes, "AttributeNames"),
	},
	TerraformData: []string{"aws_availability_zone", "aws_availability_zones", "aws_regions"},
}

type region struct {
	zoneIDPrefix, zoneLetters string
	optIn                     bool
}

// Assumed: Every account has opted in to every region, sees the same zones in it, and has no Local or Wavelength Zones.
var regions = map[string]region{
	"af-south-1":     {"afs1", "abc", true},
	"ap-east-1":      {"ape1", "abc", true},
	"ap-east-2":      {"ape2", "abc", true},
	"ap-northeast-1": {"apne1", "acd", false},
	"ap-northeast-2": {"apne2", "abcd", false},
	"ap-northeast-3": {"apne3", "abc", false},
	"ap-south-1":     {"aps1", "abc", false},
	"ap-south-2":     {"aps2", "abc", true},
	"ap-southeast-1": {"apse1", "abc", false},
	"ap-southeast-2": {"apse2", "abc", false},
	"ap-southeast-3": {"apse3", "abc", true},
	"ap-southeast-4": {"apse4", "abc", true},
	"ap-southeast-5": {"apse5", "abc", true},
	"ap-southeast-6": {"apse6", "abc", true},
	"ap-southeast-7": {"apse7", "abc", true},
	"ca-central-1":   {"cac1", "abd", false},
	"ca-west-1":      {"caw1", "abc", true},
	"cn-north-1":     {"cnn1", "abd", false},
	"cn-northwest-1": {"cnnw1", "abc", false},
	"eu-central-1":   {"euc1", "abc", false},
	"eu-central-2":   {"euc2", "abc", true},
	"eu-north-1":     {"eun1", "abc", false},
	"eu-south-1":     {"eus1", "abc", true},
	"eu-south-2":     {"eus2", "abc", true},
	"eu-west-1":      {"euw1", "abc", false},
	"eu-west-2":      {"euw2", "abc", false},
	"eu-west-3":      {"euw3", "abc", false},
	"il-central-1":   {"ilc1", "abc", true},
	"me-central-1":   {"mec1", "abc", true},
	"me-south-1":     {"mes1", "abc", true},
	"mx-central-1":   {"mxc1", "abc", true},
	"sa-east-1":      {"sae1", "abc", false},
	"us-east-1":      {"use1", "abcdef", false},
	"us-east-2":      {"use2", "abc", false},
	"us-gov-east-1":  {"usge1", "abc", false},
	"us-gov-west-1":  {"usgw1", "abc", false},
	"us-west-1":      {"usw1", "abc", false},
	"us-west-2":      {"usw2", "abcd", false},
}

type zone struct {
	Name, ID string
}

func (z zone) String() string { return z.Name }

func zonesOf(c *call) []zone {
	r := regions[c.Scope.Region]
	zones := make([]zone, len(r.zoneLetters))
	for i, letter := range r.zoneLetters {
		zones[i] = zone{c.Scope.Region + string(letter), r.zoneIDPrefix + "-az" + strconv.Itoa(i+1)}
	}
	return zones
}

// findZone returns the zone that a request names, by name or by id.
func findZone(c *call, name, id *string) (zone, error) {
	if countSet(name, id) == 2 {
		return zone{}, invalidCombination("The parameter availabilityZone cannot be used with the parameter availabilityZoneId")
	}
	parameter, spelling := "availabilityZone", func(z zone) string { return z.Name }
	if countSet(id) == 1 {
		parameter, spelling = "availabilityZoneId", func(z zone) string { return z.ID }
	}
	zones := zonesOf(c)
	valid := mapAll(zones, spelling)
	if i := slices.Index(valid, firstSet(name, id)); i >= 0 {
		return zones[i], nil
	}
	return zone{}, invalidParameter(parameter, firstSet(name, id),
		"Subnets can currently only be created in the following availability zones: "+strings.Join(valid, ", ")+".")
}

// dnsSuffix is the domain of the partition's endpoints.
func dnsSuffix(c *call) string {
	if c.Partition() == "aws-cn" {
		return "amazonaws.com.cn"
	}
	return "amazonaws.com"
}

// internalDomain is the domain of private host names.
func internalDomain(c *call) string {
	if c.Scope.Region == "us-east-1" {
		return "ec2.internal"
	}
	return c.Scope.Region + ".compute.internal"
}

var regionFilters = filterSet{"endpoint": "Endpoint", "opt-in-status": "OptInStatus", "region-name": "RegionName"}

func describeRegions(c *call, in *ec2.DescribeRegionsInput) (*ec2.DescribeRegionsOutput, error) {
	var views []types.Region
	for name, r := range regions {
		status := "opt-in-not-required"
		if r.optIn {
			status = "opted-in"
		}
		if service.PartitionOf(name) == c.Partition() {
			views = append(views, types.Region{RegionName: &name, Endpoint: new("ec2." + name + "." + dnsSuffix(c)), OptInStatus: &status})
		}
	}
	regionName := func(r types.Region) string { return *r.RegionName }
	scramble(c, views, regionName)
	views, err := named(views, in.RegionNames, regionName, func(name string) error { return invalidValue("Invalid region: [%s]", name) })
	if err == nil {
		views, err = filtered(regionFilters, in.Filters, views)
	}
	return &ec2.DescribeRegionsOutput{Regions: views}, err
}

var zoneFilters = filterSet{
	"group-name": "GroupName", "group-long-name": "", "message": "Messages.Message", "network-border-group": "NetworkBorderGroup",
	"opt-in-status": "OptInStatus", "parent-zone-id": "ParentZoneId", "parent-zone-name": "ParentZoneName",
	"region-name": "RegionName", "state": "State", "zone-id": "ZoneId", "zone-name": "ZoneName", "zone-type": "ZoneType",
}

func describeZones(c *call, in *ec2.DescribeAvailabilityZonesInput) (*ec2.DescribeAvailabilityZonesOutput, error) {
	unknown := func(name string) error { return invalidValue("Invalid availability zone: [%s]", name) }
	zones, err := named(zonesOf(c), in.ZoneNames, zone.String, unknown)
	if err == nil {
		zones, err = named(zones, in.ZoneIds, func(z zone) string { return z.ID }, unknown)
	}
	if err != nil {
		return nil, err
	}
	views, err := filtered(zoneFilters, in.Filters, mapAll(zones, func(z zone) types.AvailabilityZone {
		return types.AvailabilityZone{
			ZoneName: &z.Name, ZoneId: &z.ID, ZoneType: new("availability-zone"), State: types.AvailabilityZoneStateAvailable,
			RegionName: &c.Scope.Region, NetworkBorderGroup: &c.Scope.Region, GroupName: new(c.Scope.Region + "-zg-1"),
			OptInStatus: types.AvailabilityZoneOptInStatusOptInNotRequired, Messages: []types.AvailabilityZoneMessage{},
		}
	}))
	return &ec2.DescribeAvailabilityZonesOutput{AvailabilityZones: views}, err
}

func describeAccountAttributes(c *call, in *ec2.DescribeAccountAttributesInput) (*ec2.DescribeAccountAttributesOutput, error) {
	attribute := func(name, value string) types.AccountAttribute {
		return types.AccountAttribute{AttributeName: &name, AttributeValues: []types.AccountAttributeValue{{AttributeValue: &value}}}
	}
	home, _ := defaultVpc(c)
	attributes, err := named(
		[]types.AccountAttribute{
			attribute("supported-platforms", "VPC"),
			attribute("default-vpc", cmp.Or(home.ID, "none")),
			attribute("vpc-max-security-groups-per-interface", strconv.Itoa(c.Limit(groupsPerInterface))),
			attribute("max-elastic-ips", strconv.Itoa(c.Limit(addressesPerRegion))),
			attribute("vpc-max-elastic-ips", strconv.Itoa(c.Limit(addressesPerRegion))),
		},
		mapAll(in.AttributeNames, func(name types.AccountAttributeName) string { return string(name) }),
		func(a types.AccountAttribute) string { return *a.AttributeName },
		func(name string) error { return query.Unsupported("attribute %s", name) })
	return &ec2.DescribeAccountAttributesOutput{AccountAttributes: attributes}, err
}
