package config_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/require"
	encoding "golang.org/x/text/encoding/unicode"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/token"
)

func TestYAMLAsPeopleSaveIt(t *testing.T) {
	clean := section("rateLimit: 5\nleaseExpiry: 1m")
	utf16, err := encoding.UTF16(encoding.LittleEndian, encoding.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"BOM":            "\uFEFF" + clean,
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":         utf16,
		"markers":        "---\n" + clean + "---\n# nothing more\n",
		"letter case":    "Token:\n  SELECTOR: {RateLimit: 5, leaseexpiry: 1m}",
		"JSON":           `{"token": {"selector": {"rateLimit": 5, "leaseExpiry": "1m"}}}`,
		"empty values":   section("rateLimit: 5\nleaseExpiry: 1m\nmaxInputs:\ntmsPrecision:\nmaxTTL: 0"),
		"merge":          "base: &b {rateLimit: 9, leaseExpiry: 1m}\n" + section("<<: *b\nrateLimit: 5"),
		"aliases":        "n: &n 5\ns: &s {rateLimit: *n, leaseExpiry: 1m}\nt: &t {selector: *s}\ntoken: *t",
		"merged section": "t: &t {selector: {rateLimit: 5, leaseExpiry: 1m}}\ntoken: {<<: *t}",
		"other sections": "fsc: {id: a, 7: [x]}\nlog.level: info\n" + clean + "  tms: {a: !custom b}\n",
	} {
		got, err := readYAML(text)
		require.NoError(t, err, name)
		require.Equal(t, config.Selector{RateLimit: 5, LeaseExpiry: time.Minute}.WithDefaults(), got, name)
	}
}

func TestEmptyYAMLGivesDefaults(t *testing.T) {
	for _, text := range []string{"", "\uFEFF", "# nothing\n", "---\n", "token:", "token:\n  selector:\n", "token: {selector: {}}", "other: 1"} {
		got, err := readYAML(text)
		require.NoError(t, err, text)
		require.Equal(t, defaults, got, text)
	}
}

func TestYAMLRefused(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for want, text := range map[string]string{
		"line 2: found character":            "token:\n\tselector:",
		"line 1: expected keys with values":  "token: 5",
		"line 2: expected keys with values":  "\n- token",
		"line 2: a second YAML document":     "a: 1\n---\n" + section("rateLimit: 5"),
		"line 4: token is given twice":       section("rateLimit: 5") + "token: {}",
		"token is given twice":               section("rateLimit: 5") + "Token: {}",
		"write token.selector as nested":     "token.selector: {rateLimit: 5}",
		"write selector.rateLimit as nested": "token: {selector.rateLimit: 5}",
		"line 3: rateLimit is beside":        "token:\n  selector:\n  ratelimit: 5",
		"UTF-8":                              "a: zo\xeb\n",
		"excessive aliasing":                 laughs + section("fetcherStrategy: *a40"),
		"more than 10000 keys":               strings.Repeat("a:\n", 300_000),
		"larger than 1 MiB":                  strings.Repeat("#", 1<<20+1),
	} {
		_, err := readYAML(text)
		require.ErrorIs(t, err, token.ErrInvalid, want)
		require.ErrorContains(t, err, want)
	}
}

func TestFileIsStrictInAnySection(t *testing.T) {
	type service struct {
		Listen, Store string
		APIKeys       []string
	}
	f, err := config.Parse([]byte("earmark: {listen: ':1', apiKeys: [0123]}\nother: {lisen: x}"))
	require.NoError(t, err)

	got := service{Store: "memory:"}
	require.NoError(t, f.UnmarshalKey("earmark", &got))
	require.NoError(t, f.UnmarshalKey("absent.too", &got))
	require.Equal(t, service{Listen: ":1", Store: "memory:", APIKeys: []string{"0123"}}, got)
	require.ErrorContains(t, f.UnmarshalKey("other", &got), "other.lisen: the key is unknown")
}

func TestLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "core.yaml")
	_, err := config.Load(path)
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.ErrorIs(t, err, token.ErrInvalid)

	require.NoError(t, os.WriteFile(path, []byte(section(everyKey)), 0o600))
	f, err := config.Load(path)
	require.NoError(t, err)
	got, err := config.Read(f)
	require.NoError(t, err)
	require.Equal(t, everyField, got)

	require.NoError(t, os.Truncate(path, 2<<20))
	_, err = config.Load(path)
	require.ErrorContains(t, err, "core.yaml: is larger than 1 MiB")
}

func FuzzRead(f *testing.F) {
	f.Add(section(everyKey))
	f.Add("b: &b {rateLimit: 9}\n" + section("<<: *b\nrateLimitWallets: {a: *b, ? [x] : ~}"))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := readYAML(text)
		if err != nil {
			require.ErrorIs(t, err, token.ErrInvalid)
			require.False(t, strings.ContainsFunc(err.Error(), func(r rune) bool { return r != '\n' && unicode.IsControl(r) }), "%q", err)
			return
		}
		again, err := config.Read(s)
		require.NoError(t, err)
		require.Equal(t, s, again)
	})
}
