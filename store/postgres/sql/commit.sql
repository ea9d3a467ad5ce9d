CALL {schema}.earmark_commit(
    home => $1, lock_wait => $2, careful => $3,
    valid_from => $4, valid_until => $5, entry_ends => $6, entry => $7,
    sets => $8, keys => $9, was => $10,
    versions => $11, untils => $12, serials => $13, flag_sets => $14, holders => $15, bodies => $16,
    idxs => $17, owners => $18, ranks => $19, names => $20, amounts => $21,
    inserts => $22, updates => $23, deletes => $24, archives => $25, rewrites => $26,
    archive_deletes => $27, checks => $28, archive_checks => $29,
    self => $30, reader => $31, read_from => $32, lingering => $33, page => {page}, trim_from => $34, seen => $35)
