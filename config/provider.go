package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

const selectorKey = "token.selector"

// ignoredKeys tune parts of Panurus that Earmark does not have.
var ignoredKeys = []string{
	"fetcherStrategy", "fetcherCacheRefresh", "fetcherCacheMaxQueries", "sufficiencyWindow",
	"maxSufficiencyRatio", "maxImmediateRetries", "maxBatchWindow", "rateLimitIdleTimeout",
}

// Provider is a source of configuration: a File, a Selector, or the application's own.
type Provider interface {
	// UnmarshalKey decodes the section at the dotted path key into the pointer into. If there is no
	// such section, it leaves into alone and returns nil.
	UnmarshalKey(key string, into any) error
}

// Read returns the token.selector section of p, checked and with its defaults. A nil p gives the
// defaults alone.
func Read(p Provider) (Selector, error) {
	if file, isFile := p.(*File); isFile && file != nil {
		if err := file.checkIndentation(); err != nil {
			return Selector{}, err
		}
	}
	// A Provider that filled the struct itself would drop misspelt keys and round fractions.
	var section map[string]any
	if !isNil(p) {
		if err := p.UnmarshalKey(selectorKey, &section); err != nil {
			return Selector{}, providerError(err)
		}
	}
	section = maps.Clone(section) // The Provider may have lent us its own map.
	maps.DeleteFunc(section, func(key string, _ any) bool {
		return slices.ContainsFunc(ignoredKeys, func(ignored string) bool { return strings.EqualFold(key, ignored) })
	})
	var s Selector
	if err := decode(selectorKey, section, &s); err != nil {
		return Selector{}, err
	}
	s.IgnoreIDCase = s.IgnoreIDCase || lowerCasesIDs(p, section)
	if err := s.Validate(); err != nil {
		return Selector{}, err
	}
	return s.WithDefaults(), nil
}

// lowerCasesIDs reports whether section has ids under a key that has lost its capitals. A File keeps all
// keys as they were written.
func lowerCasesIDs(p Provider, section map[string]any) bool {
	_, isFile := p.(*File)
	return !isFile && (section["ratelimitwallets"] != nil || section["tmsprecision"] != nil)
}

// UnmarshalKey makes s a Provider whose only section is token.selector.
func (s Selector) UnmarshalKey(key string, into any) error {
	if !strings.EqualFold(key, selectorKey) {
		return nil
	}
	return decode(key, s, into)
}

func isNil(p Provider) bool {
	v := reflect.ValueOf(p)
	return p == nil || v.Kind() == reflect.Pointer && v.IsNil()
}
