package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/earmark-go/earmark/token"
)

const (
	maxFileBytes = 1 << 20
	maxKeys      = 10_000
)

// File is a YAML configuration. A section's settings are checked only when it is read, so the file can
// be shared with other programs. A nil File is an empty one.
type File struct{ root yaml.Node }

// Load reads the YAML file at path.
func Load(path string) (*File, error) {
	data, err := readBounded(path)
	if err != nil {
		return nil, fmt.Errorf("%w: the configuration: %w", token.ErrInvalid, err)
	}
	return parse(path, data)
}

// Parse reads one YAML document of at most 1 MiB.
func Parse(data []byte) (*File, error) { return parse("the configuration", data) }

func readBounded(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxFileBytes+1))
}

func parse(name string, data []byte) (*File, error) {
	if len(data) > maxFileBytes {
		return nil, invalid(name, "is larger than 1 MiB")
	}
	var f File
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return &f, nil
		case err != nil:
			return nil, yamlError(name, err)
		case isNull(document.Content[0]):
			continue
		case !f.root.IsZero():
			return nil, invalid(name, fmt.Sprintf("line %d: a second YAML document begins; remove the ---", document.Line))
		}
		f.root = *document.Content[0]
		if err := prepare(&f.root); err != nil {
			return nil, yamlError(name, err)
		}
	}
}

// prepare checks the keys under node, and stops YAML from guessing types there: the wallet 007 stays
// "007", and 010 is not octal.
func prepare(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		if err := checkKeys(node); err != nil {
			return err
		}
	}
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if child.Kind == yaml.ScalarNode && child.Tag != "!!merge" && (isKey || !isNull(child)) {
			child.Tag = "!!str"
		}
		if err := prepare(child); err != nil {
			return err
		}
	}
	return nil
}

// checkKeys runs ahead of the YAML library, which compares every pair of keys and keeps a message for
// every equal pair: a megabyte of them would exhaust memory.
func checkKeys(mapping *yaml.Node) error {
	if len(mapping.Content)/2 > maxKeys {
		return fmt.Errorf("line %d: a section has more than %d keys", mapping.Line, maxKeys)
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		if seen[key.Value] {
			return fmt.Errorf("line %d: %.80s is given twice", key.Line, key.Value)
		}
		seen[key.Value] = true
	}
	return nil
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// Sections returns the names at the top level of the file.
func (f *File) Sections() []string {
	if f == nil {
		return nil
	}
	var sections map[string]yaml.Node
	_ = f.root.Decode(&sections) // UnmarshalKey reports a file that is not a mapping.
	return slices.Sorted(maps.Keys(sections))
}

// checkIndentation refuses a selector setting that stands beside its section, where it would be ignored.
func (f *File) checkIndentation() error {
	var beside map[string]yaml.Node
	if parent, err := child(&f.root, "token"); err == nil {
		_ = parent.Decode(&beside) // UnmarshalKey reports a section that is malformed.
	}
	for _, key := range slices.Sorted(maps.Keys(beside)) {
		for field := range reflect.TypeFor[Selector]().Fields() {
			if setting := field.Tag.Get("mapstructure"); strings.EqualFold(key, setting) {
				return invalid(selectorKey, fmt.Sprintf("line %d: %s is beside selector; indent it below that", beside[key].Line, setting))
			}
		}
	}
	return nil
}

// UnmarshalKey implements Provider. A struct's fields match keys by name or mapstructure tag, in any
// letter case, and any other key is an error. Where into has no type for a value, it gets the text.
func (f *File) UnmarshalKey(key string, into any) error {
	if f == nil {
		return nil
	}
	node := &f.root
	for name := range strings.SplitSeq(key, ".") {
		var err error
		node, err = child(node, name)
		if err != nil {
			return yamlError(key, err)
		}
	}
	var section any
	if err := node.Decode(&section); err != nil {
		return yamlError(key, err)
	}
	return decode(key, section, into)
}

// child returns the value of name in parent, or a null node if there is none.
func child(parent *yaml.Node, name string) (*yaml.Node, error) {
	if !isNull(parent) && parent.ShortTag() != "!!map" {
		return nil, fmt.Errorf("line %d: expected keys with values, such as %s", parent.Line, name+":")
	}
	var children map[string]yaml.Node
	if err := parent.Decode(&children); err != nil {
		return nil, err
	}
	var found yaml.Node
	for _, key := range slices.Sorted(maps.Keys(children)) {
		node := children[key]
		switch first, _, dotted := strings.Cut(key, "."); {
		case !strings.EqualFold(first, name):
			continue
		case dotted: // Passing over token.selector.rateLimit would leave the service unmetered.
			return nil, fmt.Errorf("line %d: write %s as nested keys, without dots", node.Line, key)
		case !found.IsZero():
			return nil, fmt.Errorf("line %d: %s is given twice", node.Line, name)
		}
		found = node
	}
	return &found, nil
}

func yamlError(where string, err error) error {
	if many, ok := errors.AsType[*yaml.TypeError](err); ok {
		return invalid(where, many.Errors[0])
	}
	return invalid(where, strings.TrimPrefix(err.Error(), "yaml: "))
}
