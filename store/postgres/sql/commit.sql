CALL {schema}.earmark_commit(
    home => $1, lock_wait => $2, careful => $3, valid_from => $4, valid_until => $5,
    keys => $6, was => $7, versions => $8, untils => $9, flag_sets => $10, holders => $11, bodies => $12,
    owners => $13, ranks => $14, ids => $15, amounts => $16,
    inserts => $17, updates => $18, deletes => $19, archives => $20, rewrites => $21,
    entry => $22, self => $23, reader => $24, read_from => $25, lingering => $26, trim_from => $27, seen => $28)
