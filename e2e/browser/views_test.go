package browser

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/e2e"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/token"
)

func TestTheScriptsTypesHold(t *testing.T) {
	t.Parallel()
	main := filepath.Join(e2e.Checkout(t), "cmd/earmark/internal/httpapi/page/js/main.js")
	output, err := exec.CommandContext(t.Context(), testenv.Program(t, "tsc"),
		"--noEmit", "--allowJs", "--checkJs", "--strict", "--noUnusedLocals", "--skipLibCheck", "--target", "es2022", main).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestViews(t *testing.T) {
	t.Parallel()
	s := serve(t, "token: {selector: {maxInputs: 4, maxLocksPerWallet: 30, rateLimitWallets: {busy: {rate: 0.001, burst: 1}}}}")
	b := newBrowser(t)
	for name, test := range map[string]func(*testing.T, browser, service){
		"blocked": testBlockedWallet, "holders": testManyHolders, "limits": testLimits, "search": testSearch,
		"amounts": testAmounts, "names": testNames, "pages": testPages, "dust": testDust, "tmss": testTMSs,
	} {
		b.run(name, func(t *testing.T, b browser) {
			b.desktop()
			test(t, b, s.in(t, name))
		})
	}
}

func testTMSs(t *testing.T, b browser, s service) {
	s.fund("a", "alice", 10)
	s.in(t, "tmss-too").fund("b", "bob", 20)
	b.open(s.URL)
	b.await("#tmss", "tmss tmss-too")
	b.look("tmss")
	b.press(`#tmss a[href$="too"]`)
	b.await("#wallets", "bob EUR 20 20$")
}

func testBlockedWallet(t *testing.T, b browser, s service) {
	s.fund("a", "alice", 4000, 2500, 900, 600, 300, 200, 75, 50, 40, 20, 10, 5)
	s.pin("payroll", "9f2c", "a:1")
	s.lock("order-7", "a:2", "a:3")
	s.pin("refund", "", "a:5")
	s.freeze("court order", "a:4")
	s.freeze("audit", "a:1")
	pay := earmark.SelectRequest{TMS: s.tms, Tx: "waiter", Wallet: "alice", Type: "EUR", Amount: token.NewQuantity(5000), Wait: earmark.NoWait}
	_, err := s.ops.Select(t.Context(), pay)
	require.ErrorIs(t, err, token.SelectorSufficientButLockedFunds)

	b.open(s.URL + "/#tms=blocked")
	b.await("#pins", "payroll.*ref 9f2c.*refund")
	b.look("overview")
	b.press("#wallets a")
	b.await("#verdict", "^1 can be paid now")
	b.submit("#amount", "5,000")
	b.await("#verdict", "^5,000 cannot be paid now: other transactions hold the funds")
	require.Equal(t, "Funds free 4,200 7 tokens leased 1,500 2 tokens pinned 200 1 token frozen 2,800 2 tokens", b.text("#funds h2")+" "+b.text("#funds dl"))
	require.Equal(t, "granted 0 refused 1", b.text("#payments dl"))
	require.Equal(t, "1+ 1 10+ 5 100+ 4 1,000+ 2", b.text("#sizes dl"))
	for _, blocker := range []string{
		`leased · 1,500 in 2 tokens · held by order-7 began [^·]+ · ends in [^·]+ · a:2, a:3`,
		`pinned · 200 in 1 token · held by refund began [^·]+ · a:5 A pin never expires`,
		`frozen · 300 in 1 token · court order began [^·]+ · a:4`,
		`frozen · 2,500 in 1 token · audit · held by payroll began [^·]+ · ref 9f2c · a:1`,
		`dust · 35 in 3 tokens`,
	} {
		require.Regexp(t, blocker, b.text("#blockers"))
	}
	require.Regexp(t, "freeze · audit .* freeze · court order", b.text("#events"))
	dark := b.prefer("dark")
	b.look("dark")
	require.NotEqual(t, dark, b.prefer("light"))
	b.look("desktop")
	b.phone()
	b.look("phone")

	// The two order their flags differently, and each makes up a name for the sweep.
	words := func(commands []string) (sorted []string) {
		for _, command := range commands {
			fields := strings.Fields(regexp.MustCompile(`sweep-\w+`).ReplaceAllString(command, "sweep-N"))
			sorted = append(sorted, strings.Join(slices.Sorted(slices.Values(fields)), " "))
		}
		return sorted
	}
	explained := shell(t, "earmark explain alice 5000 EUR --tms blocked --store "+s.URL)
	require.Equal(t, words(regexp.MustCompile(`(?m)^ +earmark .*`).FindAllString(explained, -1)), words(b.commands()))

	pay.Wait = time.Minute
	paid := make(chan error)
	go func() {
		_, err := s.ops.Select(t.Context(), pay)
		paid <- err
	}()
	b.await("#verdict", "1 request waiting")
	shell(t, b.copyCommand("#blockers li:has(.leased)"))
	require.NoError(t, testenv.Receive(t, paid))
	b.await("#payments dl", "granted 1 refused 1")
}

func testDust(t *testing.T, b browser, s service) {
	s.fund("a", "alice", 1, 1, 1, 1, 1, 1)
	b.open(s.URL + s.wallet("alice"))
	shell(t, b.copyCommand("#blockers li:has(.dust)"))
	shell(t, b.copyCommand("#blockers li:has(.leased)"))
	b.await("#blockers", "pinned · 4 in 4 tokens")
	settle := b.commands()[1]
	shell(t, `printf 'id,wallet,type,amount\nb:0,alice,EUR,4\n' >`+regexp.MustCompile(`\S+csv`).FindString(settle)+"\n"+settle)
	b.await("#verdict", "at most 6")
}

func testManyHolders(_ *testing.T, b browser, s service) {
	s.fund("a", "alice", append([]uint64{1}, slices.Repeat([]uint64{100}, 25)...)...)
	for i := range 26 {
		s.pin(fmt.Sprint("job-", i), fmt.Sprint("ref-", i), fmt.Sprint("a:", i))
	}
	b.open(s.URL + s.wallet("alice"))
	b.await("#blockers", "oldest 20 of 26. pinned · 1 in 1 token · held by job-0 ")
}

func testLimits(t *testing.T, b browser, s service) {
	s.fund("b", "busy", 10)
	require.NoError(t, s.ops.Allow(t.Context(), earmark.AllowRequest{TMS: s.tms, Wallet: "busy"}))
	require.ErrorIs(t, s.ops.Allow(t.Context(), earmark.AllowRequest{TMS: s.tms, Wallet: "busy"}), token.SelectorRateLimited)
	b.open(s.URL + "/#view=throttled")
	b.press("#throttled a")
	b.press("#wallets a")
	b.await("#verdict", "cannot be paid now: the wallet has used up its rate limit")

	s.fund("f", "full", slices.Repeat([]uint64{10}, 31)...)
	for i := range 30 {
		s.lock(fmt.Sprint("job-", i), fmt.Sprint("f:", i))
	}
	b.move(s.wallet("full"))
	b.await("#verdict", "cannot be paid now: the wallet is at its quota")
	b.move(s.wallet("nobody"))
	b.await("#verdict", "never had a token of this wallet")
}

func testSearch(t *testing.T, b browser, s service) {
	s.in(t, "elsewhere").fund("e", "erin", 1) // A match names its TMS only if there are several.
	s.fund("m", "a-shop", 10)
	s.fund("n", "shop", 20, 30)
	s.pin("invoice-1", "77ab", "n:0")
	b.open(s.URL)
	for text, want := range map[string]string{
		"shop":      "^2 results search Wallet shop 50 EUR search Wallet a-shop",
		"invoice-1": "^1 result search Transaction invoice-1 pinned",
		"  77ab  ":  "^1 result search Transaction invoice-1 pinned · ref 77ab",
		"n:1":       "^1 result search Token n:1 free",
		"nothing":   "^0 results",
	} {
		b.submit("#query", text)
		b.await("#matches", want)
	}
	b.submit("#query", "n:0")
	b.await("#matches", "n:0")
	b.press("#matches a")
	b.await("#token", "State pinned Wallet shop Amount 20 EUR Held by invoice-1")
	b.press(`#token a[href*="tx="]`)
	b.await("#tx", "Id invoice-1 State pinned Refs 77ab .* Pays from shop Inputs n:0")
	b.look("tx")

	link := b.eval("location.href")
	b.eval(`history.back(), ""`)
	b.await("#token", "Held by invoice-1")
	b.open(link)
	b.await("#tx", "invoice-1")
	s.settle("77ab", "n:0")
	b.await("#tx", "State settled")
	require.Empty(t, b.text("#remedy"))
}

func testAmounts(t *testing.T, b browser, s service) {
	s.fund("a", "alice", 150)
	s.fund("b", "bob", 777)
	b.open(s.URL + s.wallet("bob"))
	for _, unclear := range []string{"1,50", "1.500", "1 50", "-1", "1e3", "0,150", "99999999999999999999999"} {
		b.submit("#amount", "777")
		b.await("#verdict", "^777 can be paid")
		b.submit("#amount", unclear)
		b.await("#error", "unclear|invalid")
		require.Empty(t, b.text("main"), unclear)
	}
	b.submit("#amount", "777")
	b.await("#verdict", "^777 can be paid")
	s.settle("drain", "b:0")
	b.await("#verdict", "^777 cannot be paid now: the wallet has less")
	require.Equal(t, "bob · EUR", b.text("#title"))
}

func testNames(t *testing.T, b browser, s service) {
	const markup = "<img src=x onerror=alert(1)>"
	long := strings.Repeat("W", 500)
	for i, wallet := range []string{"pay roll", "pay  roll", "pay roll ", "pay\u00a0roll", "pay\u202eroll", "pay\u200broll", markup} {
		s.fund(fmt.Sprint("m", i), wallet, 123_456_789)
	}
	s.fund(long, long, 1<<63, 1<<63, 1)
	s.pin(long, long+"r", long+":0")
	s.freeze(long, long+":1")
	b.phone()
	b.open(s.URL + "/#tms=names")
	b.await("#wallets", "18,446,744,073,709,551,617")
	require.Subset(t, strings.Split(b.eval(`[...document.querySelectorAll("#wallets a")].map((a) => a.innerText).join("|")`), "|"),
		[]string{"pay roll", "pay␣␣roll", "pay roll␣", "payU+00A0roll", "payU+202Eroll", "payU+200Broll", markup})
	require.Equal(t, "TypeError", b.eval(`try { document.body.innerHTML = "<b>"; "parsed" } catch (e) { e.name }`))
	b.look("overview")
	b.move(s.wallet(long))
	b.await("#blockers", "pinned")
	b.look("wallet")

	// Whatever a ref holds, the copied command frees that pin, and the shell runs nothing else.
	for i, ref := range []string{"it's $(exit 9) `exit 9` !!", "-f", "two\nlines\u202e'\\ "} {
		job := fmt.Sprint("job-", i)
		s.pin(job, ref, fmt.Sprintf("m%d:0", i))
		b.move("#tms=names&tx=" + job)
		shell(t, b.copyCommand("#remedy"))
		require.Equal(t, earmark.StateNone, s.state(job), ref)
	}
}

func testPages(t *testing.T, b browser, s service) {
	for i := range 51 {
		s.fund(fmt.Sprint("m", i), fmt.Sprintf("w%02d", i), 1)
	}
	b.open(s.URL + "/#tms=pages")
	b.await("#wallets", "w49 EUR 1 1 See the next 50$")
	b.do(chromedp.Click("#wallets p a"))
	b.await("#wallets", "Total w50 EUR 1 1$")
	require.Contains(t, b.eval("location.hash"), "next=")
}
