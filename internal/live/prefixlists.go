package live

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

func prefixListEntries() *List {
	return &List{
		Name: "entries", Attribute: "entry", idPrefix: "pl-",
		Columns:  []Column{sourceColumn("cidr"), descriptionColumn},
		describe: func(row Row) string { return row.Source },
		read:     readEntries,
		add: func(ctx context.Context, client *ec2.Client, id string, rows []Row) error {
			in := &ec2.ModifyManagedPrefixListInput{PrefixListId: &id}
			for _, row := range rows {
				in.AddEntries = append(in.AddEntries, types.AddPrefixListEntry{Cidr: &row.Source, Description: optional(row.Description)})
			}
			return modifyCurrentVersion(ctx, client, in)
		},
		remove: func(ctx context.Context, client *ec2.Client, id string, rows []Row) error {
			in := &ec2.ModifyManagedPrefixListInput{PrefixListId: &id}
			for _, row := range rows {
				in.RemoveEntries = append(in.RemoveEntries, types.RemovePrefixListEntry{Cidr: &row.Source})
			}
			return modifyCurrentVersion(ctx, client, in)
		},
	}
}

func readEntries(ctx context.Context, client *ec2.Client, id string) (rows []Row, err error) {
	pages := ec2.NewGetManagedPrefixListEntriesPaginator(client, &ec2.GetManagedPrefixListEntriesInput{PrefixListId: &id})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, entry := range page.Entries {
			rows = append(rows, Row{Source: aws.ToString(entry.Cidr), Description: aws.ToString(entry.Description)})
		}
	}
	return rows, nil
}

func modifyCurrentVersion(ctx context.Context, client *ec2.Client, in *ec2.ModifyManagedPrefixListInput) error {
	out, err := client.DescribeManagedPrefixLists(ctx, &ec2.DescribeManagedPrefixListsInput{PrefixListIds: []string{*in.PrefixListId}})
	if err != nil {
		return err
	}
	list, err := only(*in.PrefixListId, out.PrefixLists)
	if err != nil {
		return err
	}
	in.CurrentVersion = list.Version
	_, err = client.ModifyManagedPrefixList(ctx, in)
	return err
}
