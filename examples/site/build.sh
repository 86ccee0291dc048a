# Fills in the pages. A real site would run its generator here.
set -eu
mkdir -p public
cp pages/style.css public/
for page in pages/*.html; do
  sed "s/@COMMIT@/$DYMPLOY_SHORT_COMMIT/" "$page" >"public/${page##*/}"
  echo "built ${page##*/}"
done
