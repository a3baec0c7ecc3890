package toolchain

import (
	"bufio"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"syscall"
)

// Sizes and offsets in a 64-bit ELF file.
const (
	elfTypeOffset    = elf.EI_NIDENT
	dynamicEntrySize = 16
	relocationSize   = 24
	pointerSize      = 8
	// lowestMapping is the usual vm.mmap_min_addr.
	lowestMapping = 64 << 10
)

// loadAtLinkAddress makes a position-independent executable load at the address
// that it was linked for, as the makers' own builds do. conda-forge's recent
// providers otherwise rewrite three million pointers at every start, which takes
// a third of the time and 80 MB.
//
// Only two header fields change, and only if every pointer already has its value
// for that address. Any other file is left as it is.
func loadAtLinkAddress(path string) (err error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// A second name would be in a package cache of the user's.
	if info.Sys().(*syscall.Stat_t).Nlink > 1 {
		return nil
	}
	sizeField, ok := needlessRelocations(file)
	if !ok {
		return nil
	}
	if _, err := file.WriteAt(make([]byte, pointerSize), sizeField); err != nil {
		return err
	}
	_, err = file.WriteAt(binary.LittleEndian.AppendUint16(nil, uint16(elf.ET_EXEC)), elfTypeOffset)
	return err
}

// needlessRelocations reports whether the loader would change nothing in an
// executable at its link address, and where the size of its relocation table is stored.
func needlessRelocations(file io.ReaderAt) (sizeField int64, ok bool) {
	exe, err := elf.NewFile(file)
	if err != nil || exe.Type != elf.ET_DYN || exe.Class != elf.ELFCLASS64 || exe.Machine != elf.EM_X86_64 {
		return 0, false
	}
	var loaded segments
	var table, size uint64
	for _, segment := range exe.Progs {
		switch segment.Type {
		case elf.PT_LOAD:
			if segment.Vaddr < lowestMapping {
				return 0, false
			}
			loaded = append(loaded, segment)
		case elf.PT_DYNAMIC:
			entries := make([]elf.Dyn64, segment.Filesz/dynamicEntrySize)
			if binary.Read(segment.Open(), binary.LittleEndian, entries) != nil {
				return 0, false
			}
			for i, entry := range entries {
				switch elf.DynTag(entry.Tag) {
				case elf.DT_RELA:
					table = entry.Val
				case elf.DT_RELASZ:
					size, sizeField = entry.Val, int64(segment.Off)+int64(i)*dynamicEntrySize+pointerSize
				case elf.DT_NEEDED, elf.DT_JMPREL, elf.DT_REL:
					return 0, false
				}
			}
		}
	}
	return sizeField, size > 0 && loaded.alreadyRelocated(table, size)
}

// segments are the parts of an executable that are mapped into memory.
type segments []*elf.Prog

func (s segments) holding(address, size uint64) *elf.Prog {
	for _, segment := range s {
		if address >= segment.Vaddr && address+size <= segment.Vaddr+segment.Filesz {
			return segment
		}
	}
	return nil
}

// alreadyRelocated reports whether each entry of a relocation table only adds the
// load offset to a pointer that the file holds.
func (s segments) alreadyRelocated(table, size uint64) bool {
	home := s.holding(table, size)
	if home == nil {
		return false
	}
	entries := bufio.NewReaderSize(io.NewSectionReader(home, int64(table-home.Vaddr), int64(size)), 1<<20)
	contents := map[*elf.Prog][]byte{}
	entry := make([]byte, relocationSize)
	for range size / relocationSize {
		if _, err := io.ReadFull(entries, entry); err != nil {
			return false
		}
		address, kind, value := binary.LittleEndian.Uint64(entry), binary.LittleEndian.Uint64(entry[8:]), binary.LittleEndian.Uint64(entry[16:])
		segment := s.holding(address, pointerSize)
		if segment == nil || kind != uint64(elf.R_X86_64_RELATIVE) {
			return false
		}
		content, read := contents[segment]
		if !read {
			content = make([]byte, segment.Filesz)
			if _, err := io.ReadFull(segment.Open(), content); err != nil {
				return false
			}
			contents[segment] = content
		}
		if binary.LittleEndian.Uint64(content[address-segment.Vaddr:]) != value {
			return false
		}
	}
	return true
}
