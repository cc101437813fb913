#!/bin/sh
# A deployment prompt made of gum, which is built on Bubble Tea. JOURNEY_BUG plants a bug.
set -eu

while name=$(gum input --header "Service name" --placeholder ""); do
    # As slow as a server. Keys that are typed meanwhile go to the spinner, and are lost.
    gum spin --title "Checking the name" -- sleep 0.5
    [ "$name" = api ] || break
    echo "That name is taken"
done

region=$(gum choose --header Region us-east eu-west ap-south)
hidden=--password
[ "${JOURNEY_BUG:-}" != draws-password ] || hidden=
token=$(gum input --header "Deploy token" --placeholder "" $hidden)

[ "${JOURNEY_BUG:-}" != saves-wrong ] || region=us-east
printf 'name=%s\nregion=%s\n' "$name" "$region" >deploy.conf
echo "Deployed with a token of ${#token} characters"
