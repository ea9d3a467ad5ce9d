package cli

import (
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/api"
)

func requireNoFiles(t *testing.T, store string) {
	t.Helper()
	files, err := filepath.Glob(strings.TrimPrefix(store, "sqlite:") + "*")
	require.NoError(t, err)
	require.Empty(t, files)
}

func TestMistakesAreNamedAndCreateNothing(t *testing.T) {
	store := newSQLite(t)
	s := on(t, store).with(sample + "c:0,carol,EUR,12.50\n")
	for words, message := range map[string]string{
		"selct alice 1 EUR":                        `did you mean "select"`,
		"select alice 1 EUR --stratgy fewest":      `did you mean "--strategy"`,
		"select alice 1 EUR --strategy fewer":      "fewer",
		"select alice 1 EUR --ttl 5":               "--ttl",
		"select alice 1 EUR --wait=-1s":            "--wait",
		"select alice 1 EUR bob 2":                 "not complete",
		"select alice 1 EUR bob two USD":           "parts[1]",
		"select alice 1 EUR --fee-rate 1e3":        "fee rate",
		"select alice 1 EUR --script p2tr":         "--fee-rate",
		"select alice 1 EUR --max-fee 0":           "--max-fee",
		"sweep alice EUR --fee-rate 1 --script p2": "p2wpkh",
		"sweep alice EUR --below 0":                "--below",
		"events --follow --newest":                 "--newest",
		"events --follow":                          "no store",
		"block -":                                  "standard input",
		"completion csh":                           "bash",
		"select alice 1.5 EUR":                     "1.5",
		"select alice 1":                           "<type>",
		"select \xff 1 EUR":                        "not UTF-8",
		"select alice 1 EUR --tokens -":            "line 6",
		"serve --listen 127.0.0.1:0 --tokens -":    "line 6",
		"deposit -":                                "standard input: line 6",
		"deposit no-such.csv":                      "no-such.csv",
		"deposit .":                                "directory",
		"diff -":                                   "line 6",
		"settle t a:0 --allow-unknown --outputs -": "line 6",
		"settle t":                                 "--held",
		"lock t a":                                 "TXID:INDEX",
		"revert":                                   "either",
		"prune":                                    "--older-than",
		"tokens --limit=-1":                        "--limit",
		"balance --store earmark.db":               "sqlite:PATH",
		"balance --store=":                         "sqlite:PATH",
		"balance --config no-such.yaml":            "no-such.yaml",
		"bench hto":                                "hot",
		"bench hot --replicas=-1":                  "--replicas",
		"key k --role root":                        "role",
	} {
		require.Contains(t, s.exits(2, words).stderr, message, words)
		require.Equal(t, api.CodeInvalid, decoded[api.Problem](s, 2, words).Code, words)
	}
	require.Contains(t, s.with("").exits(0, "deposit -").stderr, "is empty")
	require.Contains(t, s.with("id,wallet,type,amount\n").exits(2, "diff -").stderr, "is empty")
	requireNoFiles(t, store)
}

func TestLookUpsCreateNothingAndSayWhatIsEmpty(t *testing.T) {
	onEach(t, sqlStores, func(t *testing.T, store string) {
		lookUp := func(s shell, note string) {
			for words, status := range map[string]int{
				"balance": 0, "leases": 0, "tokens": 0, "tx t": 0, "explain alice 1 EUR": 0, "diff -": 7, "select alice 1 EUR": 3,
			} {
				require.Contains(t, s.with(sample).exits(status, words).stderr, note, words)
			}
		}
		s := on(t, store)
		lookUp(s, "there is no store")
		lookUp(s, "there is no store")
		s.with(sample).ok("deposit -")
		lookUp(on(t, store, "--tms", "net,chan,ns"), `TMS "net,chan,ns" is empty`)
		require.Empty(t, s.exits(0, "balance nobody").stderr)
	})
}

func TestAConfigurationWithNoneOfOurSectionsIsRefused(t *testing.T) {
	s := on(t, "memory:")
	for _, misplaced := range []string{"rateLimit: 2", "store: sqlite:other.db", "selector: {rateLimit: 2}"} {
		require.Contains(t, s.exits(2, "balance --config", write(t, misplaced)).stderr, "token.selector", misplaced)
	}
	for _, valid := range []string{"", "# all defaults", "logging: {}\nToken: {enabled: true}", "earmark:"} {
		s.ok("balance --config", write(t, valid))
	}
}

func TestFlagsBeatVariablesBeatTheFile(t *testing.T) {
	stores := map[string]string{}
	for _, name := range []string{"flag", "variable", "file"} {
		stores[name] = newSQLite(t)
		on(t, stores[name]).with("id,wallet,type,amount\na:0," + name + ",T,1\na:1," + name + ",T,1\n").ok("deposit -")
	}
	s := shell{T: t}
	t.Setenv("EARMARK_CONFIG", write(t, "earmark: {store: \""+stores["file"]+"\"}\ntoken: {selector: {maxInputs: 1}}\n"))
	require.Contains(t, s.ok("balance"), "file T")
	s.exits(6, "select file 2 T")

	t.Setenv("EARMARK_STORE", stores["variable"])
	t.Setenv("EARMARK_MAX_INPUTS", "2")
	require.Contains(t, s.ok("balance"), "variable T")
	require.Contains(t, s.ok("balance --store", stores["flag"]), "flag T")
	s.exits(6, "select variable 2 T --max-inputs 1")
	s.ok("select variable 2 T")

	require.Contains(t, s.exits(2, "balance --config", write(t, "earmark: {stor: x}")).stderr, "earmark.stor")
}

func TestControlCharactersAreEscaped(t *testing.T) {
	const name = "a\x1b[2J\u009b\u202e\t\n\x7fz"
	s := on(t, newSQLite(t))
	s.with(`{"id": "\u001b:0", "wallet": "a\u001b[2J\u009b\u202e\t\n\u007fz", "type": "\u0007", "amount": 5}`).ok("deposit -")
	s.ok("freeze", "\x1b:0", "--reason", name)
	s.ok("unfreeze", "\x1b:0")
	for _, args := range [][]string{
		{"select", name, "5", "\a", "--tx", name},
		{"pin", name, "--held", "--ref", name + "2"},
		{"select", name, "6", "\a"},
		{"explain", name, "5", "\a"},
		{"balance"},
		{"leases"},
		{"events"},
		{"tokens"},
		{"tx", name},
		{"deposit", name},
		{name},
	} {
		for _, format := range []string{"", "--json"} {
			o := s.run(format, args...)
			require.Contains(t, o.stdout+o.stderr, "[2J", "%q", args)
			require.Regexp(t, `^[ -~\n]*$`, o.stdout+o.stderr, "%q", args)
		}
	}
	require.Equal(t, name, decoded[earmark.Balances](s, 0, "balance").Balances[0].Wallet)
}

func TestPasswordsStayOutOfOutput(t *testing.T) {
	rude, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer rude.Close()
	go func() {
		for conn, err := rude.Accept(); err == nil; conn, err = rude.Accept() {
			conn.Close()
		}
	}()
	server := rude.Addr().String()
	for _, args := range [][]string{
		{"balance", "--store", "http://u:hunter2@" + server},
		{"bench", "hot", "--store", "http://u:hunter2@" + server},
		{"balance", "--store", "postgres://u:hunter2@" + server + "/db?sslmode=disable"},
		{"balance", "--store", "postgres://" + server + "/db?sslmode=disable&password=hunter2"},
		{"balance", "--store", "postgres://u:hunter2/x@" + server + "/db"},
		{"balance", "--store", "mysql://u:hunter2@" + server},
		{"balance", "--store", "user=u password=hunter2"},
		{"tx", "t", "postgres://u:hunter2@" + server},
	} {
		o := shell{T: t}.run("", args...)
		require.NotEmpty(t, o.stderr, "%q", args)
		require.NotContains(t, o.stdout+o.stderr, "hunter2")
	}
}
