package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/cmd/earmark/internal/httpapi"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
)

// In the page's console blocks, an indented line continues a command, and … stands for any text in its output.
func TestTheWalkThroughInTheDocs(t *testing.T) {
	testenv.Program(t, "curl")
	page, err := os.ReadFile("../../../../docs/start.md")
	require.NoError(t, err)
	bin, dir := installed(t), t.TempDir()
	tokens := regexp.MustCompile("(?s)```csv\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, tokens)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "tokens.csv"), tokens[1], 0o600))
	url := serve(t, "--store", "sqlite:"+filepath.Join(dir, "earmark.db"))

	blocks := regexp.MustCompile("(?s)```console\n\\$ (.*?)\n```").FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		for step := range strings.SplitSeq(block[1], "\n\n$ ") {
			command, want, _ := strings.Cut(strings.ReplaceAll(step, "\n    ", " "), "\n")
			shell := process(t, bin, "sh", "-c", strings.Replace(command, httpapi.DefaultListen, url, 1))
			shell.Dir, shell.Env = dir, append(shell.Env, "no_proxy=*")
			got, _ := shell.CombinedOutput() // The page shows a refusal too.
			require.Regexp(t, "^"+strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".+")+"\n$", string(got), command)
		}
	}
}
